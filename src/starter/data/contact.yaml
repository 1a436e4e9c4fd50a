# The get_contact tool publishes everything in this file.
name: Your Name
email: you@example.org

name: Robin Example
email: robin@example.org
phone: "+1 202 555 0142"
website: https://example.org/
location: { city: Port Example, timezone: UTC }
replies_within: two working days

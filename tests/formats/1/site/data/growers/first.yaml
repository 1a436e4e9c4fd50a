plot: Plot 1
since: 2019

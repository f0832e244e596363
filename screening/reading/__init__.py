"""What the columns and rows of a file mean, for every door that takes one."""

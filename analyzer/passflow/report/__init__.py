"""What `analyze`, `explain` and the site say, as frozen data: ranked and cut, but not worded."""

"""Reports, diagrams, finding formats and the site. No analysis."""

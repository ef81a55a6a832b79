"""A real compile as one page: `verify --run PATH --format html`."""

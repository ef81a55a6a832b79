"""One module for each modelled pass: `run(program)`, and maybe `pre_check` or `post_check`."""

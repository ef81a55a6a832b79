"""What passflow knows of PyPTO before it reads a tree. Data only: no other package holds any."""

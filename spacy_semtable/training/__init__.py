"""The steps that project.yml runs. They are not part of the public surface."""

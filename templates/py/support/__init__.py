"""Helper code, from which a generated module takes the definitions and imports that it needs.

All names here end up in one module, beside the policy's own. Two empty lines part definitions, and imports come first.
"""

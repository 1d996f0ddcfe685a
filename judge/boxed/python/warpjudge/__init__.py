"""The judge's side of a Triton submission, inside its boxes."""

"""What Touchstone runs around a program. All of it is loaded before the snapshot is made."""

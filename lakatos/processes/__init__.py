"""Child processes with hard deadlines, which end when their parent does; and the outside programs that we run."""

"""Rule systems: pure functions and tables behind one interface."""

"""What scripts/install, scripts/lock and scripts/release run."""

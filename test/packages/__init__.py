"""What scripts/package makes, installed outside the checkout. scripts/test-packages runs these."""

"""What a business is: both readers, and the closed lists that they pick from."""

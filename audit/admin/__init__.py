"""What only the operator uses: sign-in and keys, lists and figures, backups, the doctor."""

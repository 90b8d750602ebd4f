"""The people who ask for audits: their consent, and the mails and webhooks about them."""

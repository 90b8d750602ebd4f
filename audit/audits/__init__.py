"""Requests, the audits that answer them, and the watches that repeat them."""

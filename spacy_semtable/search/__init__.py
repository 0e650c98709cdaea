"""From passages to the few sentences that are worth scoring, for both pipes."""

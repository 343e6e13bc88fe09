"""Conceptualization: the abstractions of an eventuality, and the conditions for substituting one for another."""

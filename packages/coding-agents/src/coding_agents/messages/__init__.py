"""Puts gaps, steps and packets into words."""

"""Gymnasium environments over either backend."""

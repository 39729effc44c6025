"""Nearest neighbours, through hnswlib or by exact scan."""

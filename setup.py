"""The checkout's root installs as `lazypath`, so that no `core` or `pages` lands in site-packages."""

from setuptools import find_namespace_packages, setup

inside = find_namespace_packages(include=["core*", "pages*"], exclude=["*__pycache__"])
setup(package_dir={"lazypath": "."}, packages=["lazypath", *(f"lazypath.{name}" for name in inside)])

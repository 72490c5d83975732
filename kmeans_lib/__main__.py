"""`python -m kmeans_lib`, for Windows, where `kmeans` is often not on the PATH."""

from kmeans_lib.cli import main

if __name__ == "__main__":
    raise SystemExit(main())

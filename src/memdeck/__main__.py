"""The `memdeck` command."""

import gc


def _main() -> None:
    # Starting up allocates much and frees nothing, so collecting meanwhile only costs time.
    gc.set_threshold(100_000, 5, 5)
    from ._cli.main import main
    from ._launch import open_app

    main(obj=open_app, prog_name="memdeck")


if __name__ == "__main__":
    _main()

"""The command line. Nothing heavy is imported until a command runs, so that --help is instant."""

import gc
import os
import sys

from textclust.errors import InputError


def main() -> None:
    # The fit keeps BLAS to one thread anyway, and starting its pools takes time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Runs make millions of strings and few cycles; the default threshold spends a tenth of a short run collecting.
    gc.set_threshold(500_000)
    # A thread that comes back from a kernel would wait up to 5 ms for one that runs Python.
    sys.setswitchinterval(0.0005)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    import click

    from textclust.cli.commands import app

    try:
        sys.exit(app(prog_name="textclust", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        sys.exit(2)
    except click.Abort as abort:
        if isinstance(abort.__cause__, EOFError):  # click takes it for the user's Ctrl-D
            _fail(f"A file ended too early ({abort.__cause__}). It may be damaged or cut short.")
        sys.exit(130)
    except (InputError, OSError) as error:
        _fail(str(error))
    except MemoryError:
        _fail("There is not enough memory. Lower --sample or -k.")
    finally:
        gc.freeze()  # spares the interpreter a last collection of everything


def _fail(message: str) -> None:
    from textclust.cli.tables import printable

    print(f"Error: {printable(message)}", file=sys.stderr)
    sys.exit(2)

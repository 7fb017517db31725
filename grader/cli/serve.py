"""`grade serve`: a page where a student drops a maze file and gets its picture."""

import click

from grader.cli.port import listen


@click.command("serve")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    default=8000,
    help="0 takes any free one.  [default: 8000]",
)
@click.option("--host", metavar="ADDRESS", default="127.0.0.1", show_default=True, help="Where to listen.")
def command(port: int, host: str) -> None:
    """Serve a page that draws an uploaded maze file.

    It runs nothing that is uploaded, and stores nothing.
    """
    from grader.assignments.maze.upload.app import serve

    with listen(host, port, "--port or --host") as listener:
        address = f"[{host}]" if ":" in host else host
        click.echo(f"The page is at http://{address}:{listener.getsockname()[1]}/ until you press Ctrl-C.")
        serve(listener)
    raise click.Abort  # waitress returns only after Ctrl-C, which it swallows

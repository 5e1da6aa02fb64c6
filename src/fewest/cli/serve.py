"""`fewest serve`."""

import click


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help="By default 8015, or else any free port.")
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
def serve(port: int | None, no_open: bool) -> None:
    """Open a local web page to play, solve and study puzzles."""
    from fewest import web

    web.serve(port=port, open_browser=not no_open)

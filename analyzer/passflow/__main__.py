"""The entry point. It imports nothing ahead, so that Ctrl-C is quiet during imports too."""


def main() -> None:
    try:
        from passflow.cli import app

        app.main()
    except KeyboardInterrupt:
        raise SystemExit(130) from None


if __name__ == "__main__":
    main()

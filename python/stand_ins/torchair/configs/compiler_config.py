class _Options:
    """Takes any option, at any depth. They steer the graph engine, so none has an effect."""

    def __getattr__(self, name: str) -> "_Options":
        if name.startswith("_"):
            raise AttributeError(name)
        group = _Options()
        setattr(self, name, group)
        return group


class CompilerConfig(_Options):
    mode = "max-autotune"

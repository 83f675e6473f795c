"""One role of a whole server, as its child process. The settings come in the environment."""

from launcher.children import end_with_parent
from launcher.serve import serve
from launcher.settings import Settings

if __name__ == "__main__":
    end_with_parent()
    serve(Settings(), announce=False)

"""The MkDocs plugin."""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.pages import Page

from . import binary
from .dev_server import DevServer


class Options(base.Config):  # type: ignore[no-untyped-call]
    base_url = config_options.Optional(config_options.Type(str))
    strict = config_options.Type(bool, default=False)
    dev = config_options.Type(bool, default=True)


def site_folder(config: MkDocsConfig) -> Path:
    return Path(config.config_file_path or "mkdocs.yml").resolve().parent


def content_flag(config: MkDocsConfig) -> str:
    folder = Path(os.path.relpath(Path(config.docs_dir).resolve(), site_folder(config)))
    return f"--content-folder={folder.as_posix()}"


class Plugin(BasePlugin[Options]):  # type: ignore[no-untyped-call]
    dev_server: DevServer | None = None

    def on_startup(self, *, command: str, dirty: bool) -> None:
        if command == "serve":
            self.dev_server = DevServer()

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        if not self.dev_server or not self.config.dev:
            return output
        script = (
            f'<script type="module" async src="{urlsplit(config.site_url or "/").path}__toolpress/attach.js"></script>'
        )
        return output.replace("</head>", f"{script}</head>", 1)

    # After the plugins that still change the pages, such as a minifier.
    @event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if not self.dev_server:
            self.inject(config)
        elif self.config.dev:
            flags = [f"--inject={config.site_dir}", content_flag(config)]
            self.dev_server.start(site_folder(config), config.site_url or "", flags)

    def inject(self, config: MkDocsConfig) -> None:
        # This build is one that `toolpress serve` runs, which adds the tools in memory.
        if os.environ.get("TOOLPRESS_SERVE"):
            return
        command = [str(binary()), "inject", config.site_dir, content_flag(config)]
        if address := self.config.base_url or config.site_url:
            command.append(f"--base-url={address}")
        if self.config.strict or config.strict:
            command.append("--strict")
        if subprocess.run(command, cwd=site_folder(config), check=False).returncode != 0:
            raise PluginError("toolpress could not add the tools. Its errors are above.")

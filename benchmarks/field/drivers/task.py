"""What every tool is asked for, and how a driver hands back its rows."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

MODEL = "gpt-4o-mini"
CONCURRENCY = 16  # requests to the site, and calls to the model
CONTENT = "main"  # the other tools are told which element holds a page's content
ABOUT = "products for sale"


class Product(BaseModel):
    """A product for sale."""

    title: str = Field(description="product name")
    price: str = Field(description="current price in dollars")
    sku: str = Field(description="stock code")
    maker: str = Field(description="manufacturer")
    released: str = Field(description="first day of sale")
    recall: str | None = Field(default=None, description="product recall reference, if any")


FIELDS = {name: str(field.description) for name, field in Product.model_fields.items()}
REQUIRED = [name for name, field in Product.model_fields.items() if field.is_required()]
INSTRUCTION = "Extract the product."


@dataclass
class Task:
    mode: str
    urls: list[str]

    @classmethod
    def receive(cls) -> "Task":
        return cls(sys.argv[1], Path("urls.txt").read_text("utf-8").split())


def hand_back(rows: list[dict[str, Any]]) -> None:
    """A row has the fields and `_url`, and `_warning` if the tool reported trouble with that page."""
    Path("rows.json").write_text(json.dumps(rows), "utf-8")

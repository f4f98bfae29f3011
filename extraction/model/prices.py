"""What tokens cost, from the price list that ships with genai-prices."""

from extraction.model.protocol import Model


def price_of(
    model: Model, input_tokens: int, output_tokens: int, cached_input_tokens: int, is_batched: bool
) -> float | None:
    """In dollars. None if the model has no known price."""
    if model.is_embedded:
        return 0.0
    from genai_prices import Usage, calc_price

    cached = min(cached_input_tokens, input_tokens)
    usage = Usage(input_tokens=input_tokens, output_tokens=output_tokens, cache_read_tokens=cached)
    try:
        price = calc_price(usage, model.name, price_context={"processing": "batch"} if is_batched else None)
    except LookupError:
        return None
    return float(price.total_price)

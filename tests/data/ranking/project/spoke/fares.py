from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

VAT_RATES = {
    "DE": Decimal("0.19"),
    "FR": Decimal("0.20"),
    "NL": Decimal("0.21"),
    "DK": Decimal("0.25"),
}

CURRENCY_SYMBOLS = {
    "EUR": "€",
    "GBP": "£",
    "USD": "$",
    "DKK": "kr",
}


@dataclass
class Tariff:
    """The prices of one plan."""

    unlock_fee: int
    per_minute: int
    free_minutes: int
    daily_cap: int


class Invoice:
    def __init__(self, rider):
        self.rider, self.lines = rider, []

    def add_line(self, label, cents):
        self.lines.append((label, cents))

    def subtotal(self):
        return sum(cents for _, cents in self.lines)

    def total(self, country):
        return add_vat(self.subtotal(), country)

    def to_csv(self):
        return "\n".join(f"{label},{cents}" for label, cents in self.lines)


def ride_fare(tariff, minutes):
    """What one ride costs, in cents."""
    return tariff.unlock_fee + max(0, minutes - tariff.free_minutes) * tariff.per_minute


def apply_daily_cap(tariff, spent_today, fare):
    return min(fare, max(0, tariff.daily_cap - spent_today))


def apply_voucher(fare, voucher):
    if voucher.used:
        raise ValueError("this voucher has already been redeemed")
    return fare * (100 - voucher.percent) // 100


def add_vat(cents, country):
    return int((cents * (1 + VAT_RATES[country])).quantize(1, ROUND_HALF_UP))


def remove_vat(cents, country):
    return int((cents / (1 + VAT_RATES[country])).quantize(1, ROUND_HALF_UP))


def format_money(cents, currency):
    return f"{CURRENCY_SYMBOLS[currency]}{cents / 100:,.2f}"


def parse_money(text):
    return int(Decimal(text.lstrip("€£$").replace(",", "")) * 100)


def refund(payment, gateway):
    """Return a payment to the card that it came from."""
    return gateway.reverse(payment.reference, payment.cents)


def charge(rider, cents, gateway):
    if not gateway.debit(rider.card, cents):
        raise RuntimeError("the bank declined the card")

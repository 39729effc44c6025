from spoke.fares import Tariff, add_vat, apply_daily_cap, apply_voucher, ride_fare

PLAN = Tariff(100, 15, 30, 1500)


def test_a_short_ride_costs_only_the_unlock_fee():
    assert ride_fare(PLAN, 10) == 100


def test_daily_cap_limits_the_fare():
    assert apply_daily_cap(PLAN, 1400, 500) == 100


def test_voucher_takes_a_percentage_off(voucher):
    assert apply_voucher(1000, voucher) == 900


def test_vat_is_rounded_half_up():
    assert add_vat(50, "NL") == 61

import pytest
from scipy import stats

from cardpit_engine.stats.student import critical_value


@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.999])
def test_critical_values_are_scipys(confidence):
    for degrees in *range(1, 40), 255, 1000, 4095:
        expected = stats.t.ppf((1 + confidence) / 2, degrees)
        assert critical_value(degrees, confidence) == pytest.approx(expected, rel=1e-9)

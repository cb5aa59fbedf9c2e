"""Binary logistic regression on wide sparse matrices. scikit-learn loads only here, and only in training."""

import warnings

from scipy.sparse import csr_array

from temporal_sp.runtime.arrays import Bools, Floats


def fit_logistic(
    matrix: csr_array,
    target: Bools,
    strength: float,
    seed: int = 0,
    tolerance: float = 1e-4,
    weights: Floats | None = None,
) -> tuple[Floats, float]:
    """The coefficients and the intercept. `strength` is the inverse of the L2 penalty; `weights` are the rows'."""
    from sklearn.linear_model import LogisticRegression

    with warnings.catch_warnings():
        # The dual solver suits more features than rows. It goes in scikit-learn 1.12, hence our upper bound.
        warnings.simplefilter("ignore", FutureWarning)
        learner = LogisticRegression(
            C=strength, solver="liblinear", dual=True, tol=tolerance, max_iter=1000, random_state=seed % 2**32
        )
        learner.fit(matrix, target, sample_weight=weights)
    return learner.coef_[0], float(learner.intercept_[0])

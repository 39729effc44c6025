"""From a shortlist's evidence to scores and confidences, by learned weights."""

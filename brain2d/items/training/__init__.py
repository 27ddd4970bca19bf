"""What the two models of items are trained on, and the training. The wheel leaves this out."""

"""Networks, learners and the recipes that train them."""

"""`kmeans site`: the lectures as pages and slide decks that need no kernel and no network."""

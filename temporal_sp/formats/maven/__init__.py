"""MAVEN-ERE's JSON Lines: tokens by sentence, chains of mentions, and links between the chains."""

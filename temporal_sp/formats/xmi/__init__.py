"""UIMA XMI, as INCEpTION and WebAnno export it and as the E3C corpus is published."""

import logging

logger = logging.getLogger("torchair")

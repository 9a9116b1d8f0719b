"""A model-written conversation on which int8 conversion measures typical activations."""

from decoding.prompts import Prompt
from decoding.turns import Message

CALIBRATION = Prompt(
    instructions="You are a friendly partner for someone who is learning English.",
    history=[
        Message("user", "hi, my name is Ana and i am 12. yesterday i goed to the beach"),
        Message("assistant", "Hello, Ana! I like the sea. What did you do there?"),
        Message("user", "We swam. Do you think that cities should ban cars?"),
        Message(
            "assistant",
            "It's a compelling idea, although it would be naive to underestimate how many people "
            "depend on them. Had planners invested in railways earlier, we might not be arguing "
            "about it at all. Which would you miss more, the convenience or the freedom?",
        ),
        Message("user", "I don't know... What should I cook tonight?"),
        Message("assistant", "If you have eggs and rice, try frying them with a few vegetables."),
        Message("user", "OK, thanks!"),
    ],
)

"""Plays the policy that train.py saves beside this file."""

from showring.learn import OnnxPolicy


class Trained(OnnxPolicy):
    model = "policy.onnx"

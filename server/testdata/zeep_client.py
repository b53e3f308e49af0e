"""Calls the counter process through its served WSDL, and prints what comes back."""
import sys

import requests
import zeep

session = requests.Session()
session.trust_env = False
session.auth = ("", sys.argv[2])
client = zeep.Client(sys.argv[1], transport=zeep.Transport(session=session))
problem = client.get_element("{urn:shop}problem")


def refusal(call):
    try:
        return call()
    except zeep.exceptions.Fault as fault:
        return fault.message.split(":")[0] + ": " + problem.parse(fault.detail[0], client.wsdl.types).reason


for port in "frontSoap", "frontSoap12":
    counter = client.bind("front", port)
    print(type(counter._binding).__name__, counter.quote("tea"), counter.divide(6, 3), sep=", ")
    print(refusal(lambda: counter.quote("gold")), refusal(lambda: counter.divide(1, 0)), sep=", ")

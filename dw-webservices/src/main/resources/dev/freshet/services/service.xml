<?xml version="1.0" encoding="UTF-8"?>
<definitions name="{name}" targetNamespace="{namespace}"
    xmlns="http://schemas.xmlsoap.org/wsdl/"
    xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap/"
    xmlns:tns="{namespace}">
  <types>
    <xs:schema targetNamespace="{namespace}" elementFormDefault="qualified"
        xmlns:xs="http://www.w3.org/2001/XMLSchema"
        xmlns:tns="{namespace}">
{types}
      <xs:element name="problem" type="xs:string"/>
    </xs:schema>
  </types>
{messages}
  <message name="problem">
    <part name="problem" element="tns:problem"/>
  </message>
  <portType name="{name}PortType">
{operations}
  </portType>
  <binding name="{name}Binding" type="tns:{name}PortType">
    <soap:binding style="document" transport="http://schemas.xmlsoap.org/soap/http"/>
{bindings}
  </binding>
  <service name="{name}Service">
    <port name="{name}Port" binding="tns:{name}Binding">
      <soap:address location="{address}"/>
    </port>
  </service>
</definitions>

<xs:element name="claim">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="pipeline" type="xs:string"/>
      <xs:element name="group" type="xs:string"/>
      <xs:element name="logId" type="xs:string"/>
      <xs:element name="logEnd" type="xs:long"/>
      <xs:element name="table" minOccurs="0" maxOccurs="unbounded">
        <xs:complexType>
          <xs:sequence>
            <xs:element name="name" type="xs:string"/>
            <xs:element name="fingerprint" type="xs:long"/>
          </xs:sequence>
        </xs:complexType>
      </xs:element>
    </xs:sequence>
  </xs:complexType>
</xs:element>
<xs:element name="claimResponse">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="fence" type="xs:long"/>
      <xs:element name="position" type="xs:long"/>
      <xs:element name="stagedMicros" type="xs:long"/>
    </xs:sequence>
  </xs:complexType>
</xs:element>
<xs:element name="commit">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="group" type="xs:string"/>
      <xs:element name="logId" type="xs:string"/>
      <xs:element name="from" type="xs:long"/>
      <xs:element name="to" type="xs:long"/>
      <xs:element name="fence" type="xs:long"/>
      <xs:element name="stagedMicros" type="xs:long"/>
      <xs:element name="table" minOccurs="0" maxOccurs="unbounded">
        <xs:complexType>
          <xs:sequence>
            <xs:element name="name" type="xs:string"/>
            <xs:element name="parts" type="xs:int"/>
          </xs:sequence>
        </xs:complexType>
      </xs:element>
    </xs:sequence>
  </xs:complexType>
</xs:element>
<xs:element name="commitResponse">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="partsMissing" type="xs:boolean"/>
      <xs:element name="refusedRows" type="xs:long"/>
      <xs:element name="refused" minOccurs="0" maxOccurs="unbounded">
        <xs:complexType>
          <xs:sequence>
            <xs:element name="position" type="xs:long"/>
            <xs:element name="rows" type="xs:long"/>
          </xs:sequence>
        </xs:complexType>
      </xs:element>
    </xs:sequence>
  </xs:complexType>
</xs:element>
<xs:element name="refresh">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="view" type="xs:string"/>
      <xs:element name="definition" type="xs:string"/>
      <xs:element name="group" type="xs:string"/>
      <xs:element name="logId" type="xs:string"/>
      <xs:element name="fence" type="xs:long"/>
    </xs:sequence>
  </xs:complexType>
</xs:element>
<xs:element name="refreshResponse">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="changed" type="xs:boolean"/>
    </xs:sequence>
  </xs:complexType>
</xs:element>
<xs:element name="publish">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="table" minOccurs="0" maxOccurs="unbounded">
        <xs:complexType>
          <xs:sequence>
            <xs:element name="name" type="xs:string"/>
            <xs:element name="freshMicros" type="xs:long"/>
            <xs:element name="waitsFor" type="xs:string" minOccurs="0"/>
          </xs:sequence>
        </xs:complexType>
      </xs:element>
    </xs:sequence>
  </xs:complexType>
</xs:element>
<xs:element name="publishResponse">
  <xs:complexType>
    <xs:sequence/>
  </xs:complexType>
</xs:element>
<xs:element name="query">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="sql" type="xs:string"/>
    </xs:sequence>
  </xs:complexType>
</xs:element>
<xs:element name="queryResponse">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="result" type="xs:base64Binary"/>
    </xs:sequence>
  </xs:complexType>
</xs:element>
<xs:element name="rejects">
  <xs:complexType>
    <xs:sequence/>
  </xs:complexType>
</xs:element>
<xs:element name="rejectsResponse">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="result" type="xs:base64Binary"/>
    </xs:sequence>
  </xs:complexType>
</xs:element>
<xs:element name="newestRejects">
  <xs:complexType>
    <xs:sequence/>
  </xs:complexType>
</xs:element>
<xs:element name="newestRejectsResponse">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="result" type="xs:base64Binary"/>
    </xs:sequence>
  </xs:complexType>
</xs:element>
<xs:element name="remodel">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="pipeline" type="xs:string"/>
      <xs:element name="action" type="xs:string"/>
      <xs:element name="arguments" type="xs:base64Binary"/>
    </xs:sequence>
  </xs:complexType>
</xs:element>
<xs:element name="remodelResponse">
  <xs:complexType>
    <xs:sequence>
      <xs:element name="result" type="xs:base64Binary"/>
    </xs:sequence>
  </xs:complexType>
</xs:element>
